; Generated from the examples of the rule overflow.by_ranges. Expected: unsat.
; (smulo (sext.6 x:3) (sext.6 y:3))
;   = 0x0:1
(set-option :produce-models true)
(set-logic QF_BV)
(define-fun t0 () Bool false)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 6) ((_ sign_extend 3) t2))
(declare-const t4 (_ BitVec 3)) ; y
(define-fun t5 () (_ BitVec 6) ((_ sign_extend 3) t4))
(define-fun t6 () Bool (distinct ((_ sign_extend 6) (bvmul t3 t5)) (bvmul ((_ sign_extend 6) t3) ((_ sign_extend 6) t5))))
(define-fun t7 () Bool (= t6 t0))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
