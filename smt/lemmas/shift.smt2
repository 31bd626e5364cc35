(define-fun shift.by_constant () Bool
  (let ((kept (ite (bvult n width) n (bvsub width one))))
    (and (= (bvshl x n) (bvmul x (power n)))
         (= (bvlshr x n) (ite (bvult n width) (slice x n (bvsub width n)) zero))
         (= (bvashr x n) (sext (slice x kept (bvsub width kept)) (bvsub width kept))))))
(define-fun shift.too_far () Bool
  (=> (bvuge y width)
      (and (= (bvshl x y) (bvshl x ones)) (= (bvlshr x y) (bvlshr x ones)) (= (bvashr x y) (bvashr x ones)))))
(define-fun shift.non_negative () Bool (=> (not (negative x)) (= (bvashr x y) (bvlshr x y))))
