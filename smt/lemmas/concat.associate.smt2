; Generated from the examples of the rule concat.associate. Expected: unsat.
; (concat x:2 y:2 z:2)
;   = (concat x.0 (concat y.1 z.2))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 2)) ; x
(declare-const t3 (_ BitVec 2)) ; y
(declare-const t4 (_ BitVec 2)) ; z
(define-fun t5 () (_ BitVec 4) (concat t2 t3))
(define-fun t6 () (_ BitVec 6) (concat t5 t4))
(define-fun t7 () (_ BitVec 4) (concat t3 t4))
(define-fun t8 () (_ BitVec 6) (concat t2 t7))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
