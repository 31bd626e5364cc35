; The law inverse_factor, at 4 bits. Expected: unsat.
; (if (eq (mul c e) 1) (eq (eq (mul x c) y) (eq x (mul y e))))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; c
(declare-const t3 (_ BitVec 4)) ; e
(declare-const t4 (_ BitVec 4)) ; x
(declare-const t5 (_ BitVec 4)) ; y
(define-fun t6 () (_ BitVec 4) (bvmul t2 t3))
(define-fun t7 () (_ BitVec 4) (_ bv1 4))
(define-fun t8 () Bool (= t6 t7))
(define-fun t9 () (_ BitVec 4) (bvmul t4 t2))
(define-fun t10 () Bool (= t9 t5))
(define-fun t11 () (_ BitVec 4) (bvmul t5 t3))
(define-fun t12 () Bool (= t4 t11))
(define-fun t13 () Bool (= t10 t12))
(define-fun t14 () Bool (not t8))
(define-fun t15 () Bool (or t14 t13))
(define-fun t16 () Bool (not t15))
(assert t16)
(check-sat)
