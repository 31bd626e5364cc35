; The law shift_as_quotient, at 4 bits. Expected: unsat.
; (if (ne (shl 1 s) 0) (eq (shr x s) (div x (shl 1 s))))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; s
(declare-const t3 (_ BitVec 4)) ; x
(define-fun t4 () (_ BitVec 4) (_ bv1 4))
(define-fun t5 () (_ BitVec 4) (bvshl t4 t2))
(define-fun t6 () (_ BitVec 4) (_ bv0 4))
(define-fun t7 () Bool (= t5 t6))
(define-fun t8 () Bool (not t7))
(define-fun t9 () (_ BitVec 4) (bvlshr t3 t2))
(define-fun t10 () (_ BitVec 4) (bvudiv t3 t5))
(define-fun t11 () Bool (= t9 t10))
(define-fun t12 () Bool (not t8))
(define-fun t13 () Bool (or t12 t11))
(define-fun t14 () Bool (not t13))
(assert t14)
(check-sat)
