; Generated from the examples of the rule sum.one_bit. Expected: unsat.
; (add a:1 b:1)
;   = (xor a.0 b.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; a
(declare-const t3 Bool) ; b
(define-fun t4 () Bool (= (bvadd (ite t2 #b1 #b0) (ite t3 #b1 #b0)) #b1))
(define-fun t5 () Bool (xor t2 t3))
(define-fun t6 () Bool (= t4 t5))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
