; The law swapped_divisors, at 4 bits. Expected: unsat.
; (if (ne a 0) (ne b 0) (eq (div (div x a) b) (div (div x b) a)))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; a
(declare-const t3 (_ BitVec 4)) ; b
(declare-const t4 (_ BitVec 4)) ; x
(define-fun t5 () (_ BitVec 4) (_ bv0 4))
(define-fun t6 () Bool (= t2 t5))
(define-fun t7 () Bool (not t6))
(define-fun t8 () Bool (= t3 t5))
(define-fun t9 () Bool (not t8))
(define-fun t10 () (_ BitVec 4) (bvudiv t4 t2))
(define-fun t11 () (_ BitVec 4) (bvudiv t10 t3))
(define-fun t12 () (_ BitVec 4) (bvudiv t4 t3))
(define-fun t13 () (_ BitVec 4) (bvudiv t12 t2))
(define-fun t14 () Bool (= t11 t13))
(define-fun t15 () Bool (and t7 t9))
(define-fun t16 () Bool (not t15))
(define-fun t17 () Bool (or t16 t14))
(define-fun t18 () Bool (not t17))
(assert t18)
(check-sat)
