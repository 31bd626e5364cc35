; Generated from the examples of the rule bitwise.absorb. Expected: unsat.
; (and x:4 (or x:4 y:4))
;   = x.0
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(define-fun t4 () (_ BitVec 4) (bvor t2 t3))
(define-fun t5 () (_ BitVec 4) (bvand t2 t4))
(define-fun t6 () Bool (= t5 t2))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
