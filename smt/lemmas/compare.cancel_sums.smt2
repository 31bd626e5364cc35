; Generated from the examples of the rule compare.cancel_sums. Expected: unsat.
; (eq (add x:4 y:4 3:4) (add x:4 z:4 1:4))
;   = (eq y.1 (add z.2 0xe:4))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () (_ BitVec 4) (_ bv3 4))
(define-fun t5 () (_ BitVec 4) (bvadd t2 t3))
(define-fun t6 () (_ BitVec 4) (bvadd t5 t4))
(declare-const t7 (_ BitVec 4)) ; z
(define-fun t8 () (_ BitVec 4) (_ bv1 4))
(define-fun t9 () (_ BitVec 4) (bvadd t2 t7))
(define-fun t10 () (_ BitVec 4) (bvadd t9 t8))
(define-fun t11 () Bool (= t6 t10))
(define-fun t12 () (_ BitVec 4) (_ bv14 4))
(define-fun t13 () (_ BitVec 4) (bvadd t7 t12))
(define-fun t14 () Bool (= t3 t13))
(define-fun t15 () Bool (= t11 t14))
(define-fun t16 () Bool (not t15))
(assert t16)
(check-sat)
