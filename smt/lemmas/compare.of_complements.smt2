; Generated from the examples of the rule compare.of_complements. Expected: unsat.
; (slt (not x:4) (not y:4))
;   = (slt y.1 x.0)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (bvnot t2))
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 4) (bvnot t4))
(define-fun t6 () Bool (bvslt t3 t5))
(define-fun t7 () Bool (bvslt t4 t2))
(define-fun t8 () Bool (= t6 t7))
(define-fun t9 () Bool (not t8))
(assert t9)
(check-sat)
