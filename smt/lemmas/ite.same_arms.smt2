; Generated from the examples of the rule ite.same_arms. Expected: unsat.
; (ite c:1 x:4 x:4)
;   = x.1
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(declare-const t3 (_ BitVec 4)) ; x
(define-fun t4 () (_ BitVec 4) (ite t2 t3 t3))
(define-fun t5 () Bool (= t4 t3))
(define-fun t6 () Bool (not t5))
(assert t6)
(check-sat)
