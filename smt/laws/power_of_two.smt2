; The law power_of_two, at 4 bits. Expected: unsat.
; (if (eq (bit-and d (sub d 1)) 0) (eq (rem x d) (bit-and x (sub d 1))))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; d
(declare-const t3 (_ BitVec 4)) ; x
(define-fun t5 () (_ BitVec 4) (_ bv15 4))
(define-fun t6 () (_ BitVec 4) (bvadd t2 t5))
(define-fun t7 () (_ BitVec 4) (bvand t2 t6))
(define-fun t8 () (_ BitVec 4) (_ bv0 4))
(define-fun t9 () Bool (= t7 t8))
(define-fun t10 () (_ BitVec 4) (bvurem t3 t2))
(define-fun t11 () (_ BitVec 4) (bvand t3 t6))
(define-fun t12 () Bool (= t10 t11))
(define-fun t13 () Bool (not t9))
(define-fun t14 () Bool (or t13 t12))
(define-fun t15 () Bool (not t14))
(assert t15)
(check-sat)
