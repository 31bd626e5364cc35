; Generated from the examples of the rule concat.rejoin. Expected: unsat.
; (let s (xor x:4 (add y:4 z:4)) (concat (bits.2.2 s) (bits.0.2 s)))
;   = (xor x.0 (add y.1 z.2))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(declare-const t3 (_ BitVec 4)) ; y
(declare-const t4 (_ BitVec 4)) ; z
(define-fun t5 () (_ BitVec 4) (bvadd t3 t4))
(define-fun t6 () (_ BitVec 4) (bvxor t2 t5))
(define-fun t7 () (_ BitVec 2) ((_ extract 3 2) t6))
(define-fun t8 () (_ BitVec 2) ((_ extract 1 0) t6))
(define-fun t9 () (_ BitVec 4) (concat t7 t8))
(define-fun t10 () Bool (= t9 t6))
(define-fun t11 () Bool (not t10))
(assert t11)
(check-sat)
