; Generated from the examples of the rule compare.of_ite. Expected: unsat.
; (eq (ite c:1 x:4 y:4) x:4)
;   = (or c.0 (eq x.1 y.2))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(declare-const t3 (_ BitVec 4)) ; x
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 4) (ite t2 t3 t4))
(define-fun t6 () Bool (= t5 t3))
(define-fun t7 () Bool (= t3 t4))
(define-fun t8 () Bool (or t2 t7))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
