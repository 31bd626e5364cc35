; The law negated_divisor, at 4 bits. Expected: unsat.
; (if (ne d (neg d)) (eq (div x (neg d)) (neg (div x d))))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; d
(declare-const t3 (_ BitVec 4)) ; x
(define-fun t4 () (_ BitVec 4) (bvneg t2))
(define-fun t5 () Bool (= t2 t4))
(define-fun t6 () Bool (not t5))
(define-fun t7 () (_ BitVec 4) (bvsdiv t3 t4))
(define-fun t8 () (_ BitVec 4) (bvsdiv t3 t2))
(define-fun t9 () (_ BitVec 4) (bvneg t8))
(define-fun t10 () Bool (= t7 t9))
(define-fun t11 () Bool (not t6))
(define-fun t12 () Bool (or t11 t10))
(define-fun t13 () Bool (not t12))
(assert t13)
(check-sat)
