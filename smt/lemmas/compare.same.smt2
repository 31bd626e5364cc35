; Generated from the examples of the rule compare.same. Expected: unsat.
; (slt x:4 x:4)
;   = 0x0:1
(set-option :produce-models true)
(set-logic QF_BV)
(define-fun t0 () Bool false)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () Bool (bvslt t2 t2))
(define-fun t4 () Bool (= t3 t0))
(define-fun t5 () Bool (not t4))
(assert t5)
(check-sat)
