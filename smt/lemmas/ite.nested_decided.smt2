; Generated from the examples of the rule ite.nested_decided. Expected: unsat.
; (ite (and c:1 d:1) (ite c:1 x:4 y:4) z:4)
;   = (ite (and c.0 d.1) x.2 z.4)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(declare-const t3 Bool) ; d
(define-fun t4 () Bool (and t2 t3))
(declare-const t5 (_ BitVec 4)) ; x
(declare-const t6 (_ BitVec 4)) ; y
(define-fun t7 () (_ BitVec 4) (ite t2 t5 t6))
(declare-const t8 (_ BitVec 4)) ; z
(define-fun t9 () (_ BitVec 4) (ite t4 t7 t8))
(define-fun t10 () (_ BitVec 4) (ite t4 t5 t8))
(define-fun t11 () Bool (= t9 t10))
(define-fun t12 () Bool (not t11))
(assert t12)
(check-sat)
