; Generated from the examples of the rule shift.too_far. Expected: unsat.
; (ashr x:4 (or y:4 4:4))
;   = (sext4 (bits[3..4] x.0))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () (_ BitVec 4) (_ bv4 4))
(define-fun t5 () (_ BitVec 4) (bvor t3 t4))
(define-fun t6 () (_ BitVec 4) (bvashr t2 t5))
(define-fun t7 () Bool (= ((_ extract 3 3) t2) #b1))
(define-fun t8 () (_ BitVec 4) ((_ sign_extend 3) (ite t7 #b1 #b0)))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
