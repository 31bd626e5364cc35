; Generated from the examples of the rule bitwise.condition_mask. Expected: unsat.
; (and (sext.4 c:1) x:4)
;   = (ite c.0 x.1 0x0:4)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(define-fun t3 () (_ BitVec 4) ((_ sign_extend 3) (ite t2 #b1 #b0)))
(declare-const t4 (_ BitVec 4)) ; x
(define-fun t5 () (_ BitVec 4) (bvand t3 t4))
(define-fun t6 () (_ BitVec 4) (_ bv0 4))
(define-fun t7 () (_ BitVec 4) (ite t2 t4 t6))
(define-fun t8 () Bool (= t5 t7))
(define-fun t9 () Bool (not t8))
(assert t9)
(check-sat)
