; Generated from the examples of the rule ite.shared_arm. Expected: unsat.
; (ite c:1 x:4 (ite d:1 y:4 x:4))
;   = (ite (or c.0 (not d.2)) x.1 y.3)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(declare-const t3 (_ BitVec 4)) ; x
(declare-const t4 Bool) ; d
(declare-const t5 (_ BitVec 4)) ; y
(define-fun t6 () (_ BitVec 4) (ite t4 t5 t3))
(define-fun t7 () (_ BitVec 4) (ite t2 t3 t6))
(define-fun t8 () Bool (not t4))
(define-fun t9 () Bool (or t2 t8))
(define-fun t10 () (_ BitVec 4) (ite t9 t3 t5))
(define-fun t11 () Bool (= t7 t10))
(define-fun t12 () Bool (not t11))
(assert t12)
(check-sat)
