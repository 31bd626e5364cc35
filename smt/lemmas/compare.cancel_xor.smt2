; Generated from the examples of the rule compare.cancel_xor. Expected: unsat.
; (eq (xor x:4 y:4) (xor x:4 z:4))
;   = (eq y.1 z.2)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () (_ BitVec 4) (bvxor t2 t3))
(declare-const t5 (_ BitVec 4)) ; z
(define-fun t6 () (_ BitVec 4) (bvxor t2 t5))
(define-fun t7 () Bool (= t4 t6))
(define-fun t8 () Bool (= t3 t5))
(define-fun t9 () Bool (= t7 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
