; Generated from the examples of the rule logic.unit_resolution. Expected: unsat.
; (and a:1 (or (not a:1) b:1))
;   = (and a.0 b.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; a
(define-fun t3 () Bool (not t2))
(declare-const t4 Bool) ; b
(define-fun t5 () Bool (or t3 t4))
(define-fun t6 () Bool (and t2 t5))
(define-fun t7 () Bool (and t2 t4))
(define-fun t8 () Bool (= t6 t7))
(define-fun t9 () Bool (not t8))
(assert t9)
(check-sat)
