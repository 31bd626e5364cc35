; Generated from the examples of the rule ite.as_logic. Expected: unsat.
; (ite c:1 0:1 d:1)
;   = (and d.1 (not c.0))
(set-option :produce-models true)
(set-logic QF_BV)
(define-fun t0 () Bool false)
(declare-const t2 Bool) ; c
(declare-const t3 Bool) ; d
(define-fun t4 () Bool (ite t2 t0 t3))
(define-fun t5 () Bool (not t2))
(define-fun t6 () Bool (and t3 t5))
(define-fun t7 () Bool (= t4 t6))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
