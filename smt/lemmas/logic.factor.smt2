; Generated from the examples of the rule logic.factor. Expected: unsat.
; (or (and g:1 c:1 d:1) (and g:1 (not c:1)))
;   = (and g.0 (not (and c.1 (not d.2))))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; g
(declare-const t3 Bool) ; c
(declare-const t4 Bool) ; d
(define-fun t5 () Bool (and t2 t3))
(define-fun t6 () Bool (and t5 t4))
(define-fun t7 () Bool (not t3))
(define-fun t8 () Bool (and t2 t7))
(define-fun t9 () Bool (or t6 t8))
(define-fun t10 () Bool (not t4))
(define-fun t11 () Bool (and t3 t10))
(define-fun t12 () Bool (not t11))
(define-fun t13 () Bool (and t2 t12))
(define-fun t14 () Bool (= t9 t13))
(define-fun t15 () Bool (not t14))
(assert t15)
(check-sat)
