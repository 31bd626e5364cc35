; Generated from the examples of the rule extract.distribute. Expected: unsat.
; (bits.0.3 (mul (add x:6 y:6) z:6))
;   = (add (mul (bits[0..3] x.0) (bits[0..3] z.2)) (mul (bits[0..3] z.2) (bits[0..3] y.1)))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 6)) ; x
(declare-const t3 (_ BitVec 6)) ; y
(define-fun t4 () (_ BitVec 6) (bvadd t2 t3))
(declare-const t5 (_ BitVec 6)) ; z
(define-fun t6 () (_ BitVec 6) (bvmul t4 t5))
(define-fun t7 () (_ BitVec 3) ((_ extract 2 0) t6))
(define-fun t8 () (_ BitVec 3) ((_ extract 2 0) t2))
(define-fun t9 () (_ BitVec 3) ((_ extract 2 0) t5))
(define-fun t10 () (_ BitVec 3) (bvmul t8 t9))
(define-fun t11 () (_ BitVec 3) ((_ extract 2 0) t3))
(define-fun t12 () (_ BitVec 3) (bvmul t9 t11))
(define-fun t13 () (_ BitVec 3) (bvadd t10 t12))
(define-fun t14 () Bool (= t7 t13))
(define-fun t15 () Bool (not t14))
(assert t15)
(check-sat)
