; Generated from the examples of the rule bitwise.of_sexts. Expected: unsat.
; (or (sext.6 x:3) (sext.6 y:4))
;   = (sext6 (or y.1 (sext4 x.0)))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 6) ((_ sign_extend 3) t2))
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 6) ((_ sign_extend 2) t4))
(define-fun t6 () (_ BitVec 6) (bvor t3 t5))
(define-fun t7 () (_ BitVec 4) ((_ sign_extend 1) t2))
(define-fun t8 () (_ BitVec 4) (bvor t4 t7))
(define-fun t9 () (_ BitVec 6) ((_ sign_extend 2) t8))
(define-fun t10 () Bool (= t6 t9))
(define-fun t11 () Bool (not t10))
(assert t11)
(check-sat)
