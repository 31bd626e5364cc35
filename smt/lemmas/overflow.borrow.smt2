; Generated from the examples of the rule overflow.borrow. Expected: unsat.
; (usubo x:4 y:4)
;   = (ult x.0 y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () Bool (distinct ((_ zero_extend 1) (bvsub t2 t3)) (bvsub ((_ zero_extend 1) t2) ((_ zero_extend 1) t3))))
(define-fun t5 () Bool (bvult t2 t3))
(define-fun t6 () Bool (= t4 t5))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
