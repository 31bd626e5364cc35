; Generated from the examples of the rule divide.times_divisor. Expected: unsat.
; (sub x:4 (mul (sdiv x:4 y:4) y:4))
;   = (srem x.0 y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () (_ BitVec 4) (bvsdiv t2 t3))
(define-fun t5 () (_ BitVec 4) (bvmul t4 t3))
(define-fun t6 () (_ BitVec 4) (bvneg t5))
(define-fun t7 () (_ BitVec 4) (bvadd t2 t6))
(define-fun t8 () (_ BitVec 4) (bvsrem t2 t3))
(define-fun t9 () Bool (= t7 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
