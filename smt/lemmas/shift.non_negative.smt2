; Generated from the examples of the rule shift.non_negative. Expected: unsat.
; (ashr (zext.4 x:3) y:4)
;   = (lshr (concat 0x0:1 x.0) y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(define-fun t0 () Bool false)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 4) (concat (ite t0 #b1 #b0) t2))
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 4) (bvashr t3 t4))
(define-fun t6 () (_ BitVec 4) (bvlshr t3 t4))
(define-fun t7 () Bool (= t5 t6))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
