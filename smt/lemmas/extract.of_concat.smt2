; Generated from the examples of the rule extract.of_concat. Expected: unsat.
; (bits.1.4 (concat x:3 y:3))
;   = (concat (bits[0..2] x.0) (bits[1..3] y.1))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 3)) ; x
(declare-const t3 (_ BitVec 3)) ; y
(define-fun t4 () (_ BitVec 6) (concat t2 t3))
(define-fun t5 () (_ BitVec 4) ((_ extract 4 1) t4))
(define-fun t6 () (_ BitVec 2) ((_ extract 2 1) t3))
(define-fun t7 () (_ BitVec 2) ((_ extract 1 0) t2))
(define-fun t8 () (_ BitVec 4) (concat t7 t6))
(define-fun t9 () Bool (= t5 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
