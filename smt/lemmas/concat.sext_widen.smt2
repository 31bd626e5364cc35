; Generated from the examples of the rule concat.sext_widen. Expected: unsat.
; (sext.8 (add (sext.5 x:3) (sext.5 y:3)))
;   = (add (sext8 x.0) (sext8 y.1))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 5) ((_ sign_extend 2) t2))
(declare-const t4 (_ BitVec 3)) ; y
(define-fun t5 () (_ BitVec 5) ((_ sign_extend 2) t4))
(define-fun t6 () (_ BitVec 5) (bvadd t3 t5))
(define-fun t7 () (_ BitVec 8) ((_ sign_extend 3) t6))
(define-fun t8 () (_ BitVec 8) ((_ sign_extend 5) t2))
(define-fun t9 () (_ BitVec 8) ((_ sign_extend 5) t4))
(define-fun t10 () (_ BitVec 8) (bvadd t8 t9))
(define-fun t11 () Bool (= t7 t10))
(define-fun t12 () Bool (not t11))
(assert t12)
(check-sat)
