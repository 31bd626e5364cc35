; Generated from the examples of the rule compare.of_extensions. Expected: unsat.
; (ult (sext.6 x:3) (sext.6 y:4))
;   = (ult (sext4 x.0) y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 6) ((_ sign_extend 3) t2))
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 6) ((_ sign_extend 2) t4))
(define-fun t6 () Bool (bvult t3 t5))
(define-fun t7 () (_ BitVec 4) ((_ sign_extend 1) t2))
(define-fun t8 () Bool (bvult t7 t4))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
