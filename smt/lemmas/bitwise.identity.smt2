; Generated from the examples of the rule bitwise.identity. Expected: unsat.
; (xor x:4 -1:4)
;   = (not x.0)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (_ bv15 4))
(define-fun t4 () (_ BitVec 4) (bvxor t2 t3))
(define-fun t5 () (_ BitVec 4) (bvnot t2))
(define-fun t6 () Bool (= t4 t5))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
