; Generated from the examples of the rule sum.times_flag. Expected: unsat.
; (mul (zext.4 c:1) x:4)
;   = (ite c.0 x.1 0x0:4)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(define-fun t3 () (_ BitVec 3) (_ bv0 3))
(define-fun t4 () (_ BitVec 4) (concat t3 (ite t2 #b1 #b0)))
(declare-const t5 (_ BitVec 4)) ; x
(define-fun t6 () (_ BitVec 4) (bvmul t4 t5))
(define-fun t7 () (_ BitVec 4) (_ bv0 4))
(define-fun t8 () (_ BitVec 4) (ite t2 t5 t7))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
