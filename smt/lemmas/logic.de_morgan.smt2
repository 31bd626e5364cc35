; Generated from the examples of the rule logic.de_morgan. Expected: unsat.
; (concat (and a:1 b:1) (or (not a:1) (not b:1)))
;   = (concat (and a.0 b.1) (not (and a.0 b.1)))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; a
(declare-const t3 Bool) ; b
(define-fun t4 () Bool (and t2 t3))
(define-fun t5 () Bool (not t2))
(define-fun t6 () Bool (not t3))
(define-fun t7 () Bool (or t5 t6))
(define-fun t8 () (_ BitVec 2) (concat (ite t4 #b1 #b0) (ite t7 #b1 #b0)))
(define-fun t9 () Bool (not t4))
(define-fun t10 () (_ BitVec 2) (concat (ite t4 #b1 #b0) (ite t9 #b1 #b0)))
(define-fun t11 () Bool (= t8 t10))
(define-fun t12 () Bool (not t11))
(assert t12)
(check-sat)
