; The law odd_factor, at 4 bits. Expected: unsat.
; (if (eq (bit-and c 1) 1) (eq (mul x c) (mul y c)) (eq x y))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; c
(declare-const t3 (_ BitVec 4)) ; x
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 4) (_ bv1 4))
(define-fun t6 () (_ BitVec 4) (bvand t2 t5))
(define-fun t7 () Bool (= t6 t5))
(define-fun t8 () (_ BitVec 4) (bvmul t3 t2))
(define-fun t9 () (_ BitVec 4) (bvmul t4 t2))
(define-fun t10 () Bool (= t8 t9))
(define-fun t11 () Bool (= t3 t4))
(define-fun t12 () Bool (and t7 t10))
(define-fun t13 () Bool (not t12))
(define-fun t14 () Bool (or t13 t11))
(define-fun t15 () Bool (not t14))
(assert t15)
(check-sat)
