; Generated from the examples of the rule extract.of_extract. Expected: unsat.
; (bits.1.2 (bits.1.4 x:6))
;   = (bits[2..4] x.0)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 6)) ; x
(define-fun t3 () (_ BitVec 4) ((_ extract 4 1) t2))
(define-fun t4 () (_ BitVec 2) ((_ extract 2 1) t3))
(define-fun t5 () (_ BitVec 2) ((_ extract 3 2) t2))
(define-fun t6 () Bool (= t4 t5))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
