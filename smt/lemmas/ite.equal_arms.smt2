; Generated from the examples of the rule ite.equal_arms. Expected: unsat.
; (ite (eq x:4 y:4) x:4 y:4)
;   = y.1
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () Bool (= t2 t3))
(define-fun t5 () (_ BitVec 4) (ite t4 t2 t3))
(define-fun t6 () Bool (= t5 t3))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
