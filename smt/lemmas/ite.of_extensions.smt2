; Generated from the examples of the rule ite.of_extensions. Expected: unsat.
; (ite c:1 (sext.6 x:3) -2:6)
;   = (sext6 (ite c.0 x.1 0x6:3))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 Bool) ; c
(declare-const t3 (_ BitVec 3)) ; x
(define-fun t4 () (_ BitVec 6) ((_ sign_extend 3) t3))
(define-fun t5 () (_ BitVec 6) (_ bv62 6))
(define-fun t6 () (_ BitVec 6) (ite t2 t4 t5))
(define-fun t7 () (_ BitVec 3) (_ bv6 3))
(define-fun t8 () (_ BitVec 3) (ite t2 t3 t7))
(define-fun t9 () (_ BitVec 6) ((_ sign_extend 3) t8))
(define-fun t10 () Bool (= t6 t9))
(define-fun t11 () Bool (not t10))
(assert t11)
(check-sat)
