; Generated from the examples of the rule concat.sext_of_sext. Expected: unsat.
; (sext.8 (sext.4 x:2))
;   = (sext8 x.0)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 2)) ; x
(define-fun t3 () (_ BitVec 4) ((_ sign_extend 2) t2))
(define-fun t4 () (_ BitVec 8) ((_ sign_extend 4) t3))
(define-fun t5 () (_ BitVec 8) ((_ sign_extend 6) t2))
(define-fun t6 () Bool (= t4 t5))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
