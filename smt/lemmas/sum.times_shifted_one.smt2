; Generated from the examples of the rule sum.times_shifted_one. Expected: unsat.
; (mul x:4 (shl 1:4 y:4))
;   = (shl x.0 y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (_ bv1 4))
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 4) (bvshl t3 t4))
(define-fun t6 () (_ BitVec 4) (bvmul t2 t5))
(define-fun t7 () (_ BitVec 4) (bvshl t2 t4))
(define-fun t8 () Bool (= t6 t7))
(define-fun t9 () Bool (not t8))
(assert t9)
(check-sat)
