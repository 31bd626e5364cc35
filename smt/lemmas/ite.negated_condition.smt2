; Generated from the examples of the rule ite.negated_condition. Expected: unsat.
; (ite (not c:1) x:4 y:4)
;   = (ite c.0 y.2 x.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(define-fun t3 () Bool (not t2))
(declare-const t4 (_ BitVec 4)) ; x
(declare-const t5 (_ BitVec 4)) ; y
(define-fun t6 () (_ BitVec 4) (ite t3 t4 t5))
(define-fun t7 () (_ BitVec 4) (ite t2 t5 t4))
(define-fun t8 () Bool (= t6 t7))
(define-fun t9 () Bool (not t8))
(assert t9)
(check-sat)
