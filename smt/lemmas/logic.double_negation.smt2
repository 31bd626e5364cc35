; Generated from the examples of the rule logic.double_negation. Expected: unsat.
; (not (not a:1))
;   = a.0
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; a
(define-fun t3 () Bool (not t2))
(define-fun t4 () Bool (not t3))
(define-fun t5 () Bool (= t4 t2))
(define-fun t6 () Bool (not t5))
(assert t6)
(check-sat)
