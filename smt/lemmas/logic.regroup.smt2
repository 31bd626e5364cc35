; Generated from the examples of the rule logic.regroup. Expected: unsat.
; (or (or x:1 (and g:1 c:1)) (and g:1 (not c:1)))
;   = (or x.0 g.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; x
(declare-const t3 Bool) ; g
(declare-const t4 Bool) ; c
(define-fun t5 () Bool (and t3 t4))
(define-fun t6 () Bool (or t2 t5))
(define-fun t7 () Bool (not t4))
(define-fun t8 () Bool (and t3 t7))
(define-fun t9 () Bool (or t6 t8))
(define-fun t10 () Bool (or t2 t3))
(define-fun t11 () Bool (= t9 t10))
(define-fun t12 () Bool (not t11))
(assert t12)
(check-sat)
