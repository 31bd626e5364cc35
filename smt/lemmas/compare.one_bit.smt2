; Generated from the examples of the rule compare.one_bit. Expected: unsat.
; (slt a:1 b:1)
;   = (and a.0 (not b.1))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; a
(declare-const t3 Bool) ; b
(define-fun t4 () Bool (bvslt (ite t2 #b1 #b0) (ite t3 #b1 #b0)))
(define-fun t5 () Bool (not t3))
(define-fun t6 () Bool (and t2 t5))
(define-fun t7 () Bool (= t4 t6))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
