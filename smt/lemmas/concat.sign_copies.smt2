; Generated from the examples of the rule concat.sign_copies. Expected: unsat.
; (concat (sext.3 (bits.3.1 x:4)) x:4)
;   = (sext7 x.0)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () Bool (= ((_ extract 3 3) t2) #b1))
(define-fun t4 () (_ BitVec 3) ((_ sign_extend 2) (ite t3 #b1 #b0)))
(define-fun t5 () (_ BitVec 7) (concat t4 t2))
(define-fun t6 () (_ BitVec 7) ((_ sign_extend 3) t2))
(define-fun t7 () Bool (= t5 t6))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
