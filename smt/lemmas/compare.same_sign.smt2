; Generated from the examples of the rule compare.same_sign. Expected: unsat.
; (slt (udiv x:4 3:4) (udiv y:4 3:4))
;   = (ult (udiv x.0 0x3:4) (udiv y.1 0x3:4))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (_ bv3 4))
(define-fun t4 () (_ BitVec 4) (bvudiv t2 t3))
(declare-const t5 (_ BitVec 4)) ; y
(define-fun t6 () (_ BitVec 4) (bvudiv t5 t3))
(define-fun t7 () Bool (bvslt t4 t6))
(define-fun t8 () Bool (bvult t4 t6))
(define-fun t9 () Bool (= t7 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
