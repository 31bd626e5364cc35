; Generated from the examples of the rule logic.absorb. Expected: unsat.
; (or (and a:1 b:1 c:1) a:1)
;   = a.0
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; a
(declare-const t3 Bool) ; b
(declare-const t4 Bool) ; c
(define-fun t5 () Bool (and t2 t3))
(define-fun t6 () Bool (and t5 t4))
(define-fun t7 () Bool (or t6 t2))
(define-fun t8 () Bool (= t7 t2))
(define-fun t9 () Bool (not t8))
(assert t9)
(check-sat)
