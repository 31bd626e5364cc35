; Generated from the examples of the rule ite.min_max. Expected: unsat.
; (let s (add x:4 y:4) (ite (ult y:4 x:4) y:4 x:4))
;   = (ite (ult x.0 y.1) x.0 y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t5 () Bool (bvult t3 t2))
(define-fun t6 () (_ BitVec 4) (ite t5 t3 t2))
(define-fun t7 () Bool (bvult t2 t3))
(define-fun t8 () (_ BitVec 4) (ite t7 t2 t3))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
