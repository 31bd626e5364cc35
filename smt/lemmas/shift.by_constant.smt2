; Generated from the examples of the rule shift.by_constant. Expected: unsat.
; (ashr x:4 2:4)
;   = (sext4 (bits[2..4] x.0))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (_ bv2 4))
(define-fun t4 () (_ BitVec 4) (bvashr t2 t3))
(define-fun t5 () (_ BitVec 2) ((_ extract 3 2) t2))
(define-fun t6 () (_ BitVec 4) ((_ sign_extend 2) t5))
(define-fun t7 () Bool (= t4 t6))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
