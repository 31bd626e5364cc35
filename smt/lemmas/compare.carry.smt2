; Generated from the examples of the rule compare.carry. Expected: unsat.
; (ult (add x:4 y:4) x:4)
;   = (overflow { op: add, signed: false } x.0 y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () (_ BitVec 4) (bvadd t2 t3))
(define-fun t5 () Bool (bvult t4 t2))
(define-fun t6 () Bool (distinct ((_ zero_extend 1) (bvadd t2 t3)) (bvadd ((_ zero_extend 1) t2) ((_ zero_extend 1) t3))))
(define-fun t7 () Bool (= t5 t6))
(define-fun t8 () Bool (not t7))
(assert t8)
(check-sat)
