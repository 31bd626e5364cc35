; The law remainder_in_product, at 4 bits. Expected: unsat.
; (if (fits x y) (eq (rem (mul (rem x d) y) d) (rem (mul x y) d)))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(declare-const t4 (_ BitVec 4)) ; d
(define-fun t5 () Bool (and (or (distinct ((_ extract 3 2) t2) (_ bv0 2)) (distinct ((_ extract 3 2) t3) (_ bv0 2))) (distinct ((_ zero_extend 4) (bvmul t2 t3)) (bvmul ((_ zero_extend 4) t2) ((_ zero_extend 4) t3)))))
(define-fun t6 () Bool (not t5))
(define-fun t7 () (_ BitVec 4) (bvurem t2 t4))
(define-fun t8 () (_ BitVec 4) (bvmul t7 t3))
(define-fun t9 () (_ BitVec 4) (bvurem t8 t4))
(define-fun t10 () (_ BitVec 4) (bvmul t2 t3))
(define-fun t11 () (_ BitVec 4) (bvurem t10 t4))
(define-fun t12 () Bool (= t9 t11))
(define-fun t13 () Bool (not t6))
(define-fun t14 () Bool (or t13 t12))
(define-fun t15 () Bool (not t14))
(assert t15)
(check-sat)
