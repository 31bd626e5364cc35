; From corpus/undef/factor-mul.bad.ll
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t3 (_ BitVec 64)) ; argument
(declare-const t5 Bool) ; poisoned
(declare-const t6 Bool) ; is undef
(declare-const t9 (_ BitVec 64)) ; argument
(declare-const t10 Bool) ; poisoned
(declare-const t11 Bool) ; is undef
(declare-const t14 (_ BitVec 64)) ; argument
(declare-const t15 Bool) ; poisoned
(declare-const t16 Bool) ; is undef
(define-fun t21 () Bool (or t5 t10))
(define-fun t24 () Bool (or t5 t15))
(declare-const t26 (_ BitVec 64)) ; reading
(define-fun t27 () (_ BitVec 64) (ite t6 t26 t3))
(define-fun t30 () Bool (or t21 t24))
(define-fun t40 () Bool (or t10 t15))
(define-fun t45 () Bool (or t5 t40))
(declare-const t47 (_ BitVec 64)) ; reading
(declare-const t48 (_ BitVec 64)) ; reading
(declare-const t49 (_ BitVec 64)) ; reading
(declare-const t50 (_ BitVec 64)) ; reading
(define-fun t51 () (_ BitVec 64) (ite t6 t47 t3))
(define-fun t52 () (_ BitVec 64) (ite t11 t48 t9))
(define-fun t53 () (_ BitVec 64) (bvmul t51 t52))
(define-fun t54 () (_ BitVec 64) (ite t16 t49 t14))
(define-fun t55 () (_ BitVec 64) (ite t6 t50 t3))
(define-fun t56 () (_ BitVec 64) (bvmul t54 t55))
(define-fun t57 () (_ BitVec 64) (bvadd t53 t56))
(define-fun t80 () (_ BitVec 64) (bvmul t27 t52))
(define-fun t84 () (_ BitVec 64) (bvmul t27 t54))
(define-fun t90 () (_ BitVec 64) (bvadd t80 t84))
(define-fun t91 () Bool (= t57 t90))
(define-fun t94 () Bool (not t30))
(define-fun t95 () Bool (and t91 t94))
(define-fun t96 () Bool (or t45 t95))
(define-fun t97 () Bool (not t96))
(assert t97)
(check-sat)
