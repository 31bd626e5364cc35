; Generated from the examples of the rule compare.by_facts. Expected: unsat.
; (ult (add (zext.6 x:3) (zext.6 y:3)) (or z:6 16:6))
;   = 0x1:1
(set-option :produce-models true)
(set-logic QF_BV)
(define-fun t1 () Bool true)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 3) (_ bv0 3))
(define-fun t4 () (_ BitVec 6) (concat t3 t2))
(declare-const t5 (_ BitVec 3)) ; y
(define-fun t6 () (_ BitVec 6) (concat t3 t5))
(define-fun t7 () (_ BitVec 6) (bvadd t4 t6))
(declare-const t8 (_ BitVec 6)) ; z
(define-fun t9 () (_ BitVec 6) (_ bv16 6))
(define-fun t10 () (_ BitVec 6) (bvor t8 t9))
(define-fun t11 () Bool (bvult t7 t10))
(define-fun t12 () Bool (= t11 t1))
(define-fun t13 () Bool (not t12))
(assert t13)
(check-sat)
